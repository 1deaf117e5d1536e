// Every view's anywidget module. anywidget cannot follow relative imports, so this turns the
// sources that Python sent into blob URLs, once for the page, and hands over to the view's module.

// At the start of a line only: a JSDoc import of types is no dependency, and may be circular.
const IMPORT = /^(import [^"]+)"(\.\.?\/.+?)"/gm;

/**
 * @param {Record<string, string>} files
 * @returns {(name: string) => string} Gives the URL of a module.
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
  /** @param {{model: any, el: HTMLElement}} view */
  async render({ model, el }) {
    // kernel/widget-models.js does this for every other module, but is itself among the sources.
    const id = model.get("_sources").slice("IPY_MODEL_".length);
    const sources = await model.widget_manager.get_model(id);
    /** @type {any} */
    const page = globalThis;
    const installed = (page.workbenchModules ??= {});
    const urlOf = (installed[sources.get("digest")] ??= install(sources.get("files")));
    const closing = new AbortController();
    /** @type {(model: any, el: HTMLElement) => Promise<void>} */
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
