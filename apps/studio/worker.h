#pragma once

#include <QObject>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace studio {

/// A thread that does the latest job that it was given, and drops those that were overtaken while they waited.
class Worker : public QObject {
public:
    /// What a job returns is then called on the interface's thread, unless the worker is gone.
    using Job = std::function<std::function<void()>()>;

    /// `on_error` gets the message of whatever a job throws.
    explicit Worker(std::function<void(const QString&)> on_error);
    ~Worker() override;

    void post(Job job);
    /// Whether a job is waiting, running or has yet to deliver.
    [[nodiscard]] bool busy() const { return delivered_ != posted_; }

private:
    void run();

    std::function<void(const QString&)> on_error_;
    std::mutex mutex_;
    std::condition_variable wake_;
    Job next_;
    uint64_t posted_ = 0;
    uint64_t delivered_ = 0;
    bool ending_ = false;
    std::thread thread_;
};

}  // namespace studio
