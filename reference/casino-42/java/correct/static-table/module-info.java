module casino {
    requires java.desktop;
    requires java.logging;
    requires validator;
}
