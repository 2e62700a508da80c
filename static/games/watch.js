// All that a watch link needs.
import "../web/live.js";
import "./clock.js";
import "./screens.js";
