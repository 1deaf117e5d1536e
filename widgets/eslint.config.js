import { readdirSync } from "node:fs";

import js from "@eslint/js";
import imports from "eslint-plugin-import";
import globals from "globals";

// Each folder of src/ imports only from those before it.
const LAYERS = [
  "kernel",
  "controls",
  "playback",
  "scene",
  "world",
  "timeline",
  "xr",
  "state",
  "export",
  "views",
  "pages",
];

const pages = readdirSync(new URL("src/pages", import.meta.url), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name);

const zones = [
  ...LAYERS.map((layer, index) => ({
    target: `src/${layer}`,
    from: "src",
    except: LAYERS.slice(0, index + 1),
    message: "A folder imports only from those before it in eslint.config.js.",
  })),
  ...pages.map((page) => ({
    target: `src/pages/${page}`,
    from: "src/pages",
    except: [page],
    message: "A page imports nothing from another page. Move what they share to views/.",
  })),
];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    plugins: { import: imports },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "import/no-cycle": "error",
      "import/no-restricted-paths": ["error", { basePath: import.meta.dirname, zones }],
      "import/order": ["error", { alphabetize: { order: "asc" } }],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text must stay text: build elements with dom.js.",
        })),
      ],
    },
  },
];
