// A form that came back with a question must not look saved. iOS ignores the autofocus that would show it.
document.querySelector(".question[role=alert]")?.scrollIntoView({ block: "nearest" });
