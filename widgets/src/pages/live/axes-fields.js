// source-panel.js imports these fields from here.

export { axesFields } from "../../controls/axes-fields.js";
