// Conveniences for league pages. Every form works without them.
import "./copy.js";
import "./question.js";
import "./ticks.js";
import "./time-zone.js";
