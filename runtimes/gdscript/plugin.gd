@tool
extends EditorPlugin
## Lists the add-on in the project's settings. Its nodes have class names, so they work whether or
## not it is enabled there.
