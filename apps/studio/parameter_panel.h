#pragma once

#include <QWidget>

#include "fields.h"

class QLabel;
class QLineEdit;
class QToolButton;
class QVBoxLayout;

namespace studio {

/// Every parameter of some tables that applies to the selection, in groups that fold.
class ParameterPanel : public QWidget {
public:
    ParameterPanel(Session& session, const std::vector<ramptoon::Table>& tables);

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    struct Row {
        const ramptoon::Parameter* parameter;
        QWidget* widget = nullptr;  // made when it is first shown
        QLabel* label = nullptr;
        QToolButton* reset = nullptr;
        Field field{};
    };
    struct Group {
        Scope scope;
        QToolButton* header;
        QVBoxLayout* layout;
        std::vector<Row> rows;
    };

    void add_group(const Scope& scope, const QString& title, QVBoxLayout* column);
    void build(const Group& group, Row& row);
    void refresh();
    void refresh(Group& group, const std::vector<ramptoon::Values>& values);

    QLineEdit* filter_;
    std::vector<Group> groups_;
    QTimer delay_;
};

}  // namespace studio
