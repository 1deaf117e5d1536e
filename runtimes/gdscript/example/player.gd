extends Camera3D
## Stands in for a headset. The arrow keys turn it and move it.

const RADIANS_A_SECOND = 1.5
const METRES_A_SECOND = 1.2


func _process(delta: float) -> void:
	rotate_y(Input.get_axis("ui_right", "ui_left") * RADIANS_A_SECOND * delta)
	var metres: float = Input.get_axis("ui_down", "ui_up") * METRES_A_SECOND * delta
	translate_object_local(Vector3.FORWARD * metres)
