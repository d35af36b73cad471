#pragma once

#include <QLockFile>

#include "session.h"

namespace studio {

/// Keeps a copy of unsaved work in the user's data folder, until it is saved or the window closes in good order.
class Recovery : public QObject {
public:
    explicit Recovery(Session& session);

    /// Offers the work that a studio left behind when it died.
    void offer(QWidget* parent);
    void discard();

private:
    void keep();

    Session& session_;
    QString file_;
    QLockFile lock_;
    QTimer delay_;
};

}  // namespace studio
