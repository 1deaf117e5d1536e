// The Import page's Avatar tab.

/** @import { WidgetModel } from "../../../kernel/contract.js" */
/** @import { Tab } from "../page.js" */

/**
 * Fill the tab. This is called when the tab is first shown.
 * @param {Tab<"AvatarImportState">} tab
 * @param {WidgetModel<"Import">} model
 */
export async function avatarTab(tab, model) {
  void [tab, model];
}
