@tool
extends EditorPlugin
## Lists the add-on in the project's settings. The Create New Node dialog offers the add-on's nodes
## only while it is enabled there.
