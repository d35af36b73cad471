#include "worker.h"

#include <utility>

namespace studio {

Worker::Worker(std::function<void(const QString&)> on_error)
    : on_error_(std::move(on_error)), thread_([this] { run(); }) {}

Worker::~Worker() {
    std::unique_lock lock(mutex_);
    ending_ = true;
    lock.unlock();
    wake_.notify_one();
    thread_.join();
}

void Worker::post(Job job) {
    std::scoped_lock lock(mutex_);
    next_ = std::move(job);
    ++posted_;
    wake_.notify_one();
}

void Worker::run() {
    for (;;) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, [this] { return ending_ || next_; });
        if (ending_) return;
        Job job = std::exchange(next_, nullptr);
        uint64_t number = posted_;
        lock.unlock();
        std::function<void()> deliver;
        try {
            deliver = job();
        } catch (const std::exception& error) {
            deliver = [this, message = QString(error.what())] { on_error_(message); };
        }
        QMetaObject::invokeMethod(
            this,
            [this, number, deliver] {
                delivered_ = number;
                deliver();
            },
            Qt::QueuedConnection);
    }
}

}  // namespace studio
