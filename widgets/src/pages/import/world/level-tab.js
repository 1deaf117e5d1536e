// The Import page's Level tab.

/** @import { WidgetModel } from "../../../kernel/contract.js" */
/** @import { Tab } from "../page.js" */

/**
 * Fill the tab. This is called when the tab is first shown.
 * @param {Tab<"LevelImportState">} tab
 * @param {WidgetModel<"Import">} model
 */
export async function levelTab(tab, model) {
  void [tab, model];
}
