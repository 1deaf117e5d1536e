// The Import page's Video tab.

/** @import { WidgetModel } from "../../../kernel/contract.js" */
/** @import { Tab } from "../page.js" */

/**
 * Fill the tab. This is called when the tab is first shown.
 * @param {Tab<"VideoImportState">} tab
 * @param {WidgetModel<"Import">} model
 */
export async function videoTab(tab, model) {
  void [tab, model];
}
