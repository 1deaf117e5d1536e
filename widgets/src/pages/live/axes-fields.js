// source-panel.js imports these fields from here.

import { axesFields } from "../../controls/axes-fields.js";

export { axesFields };
