// The anywidget module of every view. anywidget cannot follow relative imports, so this turns the
// sources that Python sent into blob URLs, once for the page, and then runs the view's own module.

/** @import { WidgetModel } from "./kernel/contract.js" */

// This matches only at the start of a line, to skip JSDoc's imports of types, which may be circular.
const IMPORT = /^(import [^"]+)"(\.\.?\/.+?)"/gm;

/**
 * Add the style sheets to the page, and return a function that gives a module's URL by its path.
 * @param {Record<string, string>} files
 * @returns {(name: string) => string}
 */
function install(files) {
  const style = document.createElement("style");
  const sheets = Object.keys(files).filter((name) => name.endsWith(".css"));
  style.textContent = sheets.map((name) => files[name]).join("\n");
  document.head.append(style);

  /** @type {Record<string, string>} */
  const urls = {};
  /** @type {(name: string) => string} */
  const urlOf = (name) => {
    if (!urls[name]) {
      const linked = files[name].replace(IMPORT, (_, start, relative) => {
        const imported = new URL(relative, `file:///${name}`).pathname.slice(1);
        return `${start}"${urlOf(imported)}"`;
      });
      const source = `${linked}\n//# sourceURL=workbench/${name}`;
      urls[name] = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    }
    return urls[name];
  };
  return urlOf;
}

export default {
  /**
   * Draw a view, and return the function that anywidget calls when it closes.
   * @param {{model: WidgetModel<"View">, el: HTMLElement}} view
   */
  async render({ model, el }) {
    // kernel/widget-models.js does this for every other module, but is itself among the sources.
    const id = model.get("_sources").slice("IPY_MODEL_".length);
    /** @type {WidgetModel<"Sources">} */
    const sources = await model.widget_manager.get_model(id);
    /** @type {any} */
    const page = globalThis;
    const installed = (page.workbenchModules ??= {});
    const urlOf = (installed[sources.get("digest")] ??= install(sources.get("files")));
    if (model.get("_still_class")) {
      const hiding = document.createElement("style");
      hiding.textContent = `.${model.get("_still_class")} { display: none !important; }`;
      document.head.append(hiding);
    }
    const closing = new AbortController();
    /** @type {(model: WidgetModel<"View">, el: HTMLElement) => Promise<void>} */
    const mount = async (model, el) => {
      const module = await import(urlOf(model.get("_module")));
      await module.render({ model, el, signal: closing.signal, mount });
    };
    await mount(model, el).catch((error) => {
      const message = document.createElement("p");
      message.setAttribute("role", "alert");
      message.textContent = `The page could not be drawn. Reload it to try again. (${error})`;
      el.append(message);
      throw error;
    });
    return () => closing.abort();
  },
};
