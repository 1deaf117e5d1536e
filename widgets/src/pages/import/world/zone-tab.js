// The Import page's Zone tab.

/** @import { WidgetModel } from "../../../kernel/contract.js" */
/** @import { Tab } from "../page.js" */

/**
 * Fill the tab. This is called when the tab is first shown.
 * @param {Tab<"ZoneImportState">} tab
 * @param {WidgetModel<"Import">} model
 */
export async function zoneTab(tab, model) {
  void [tab, model];
}
