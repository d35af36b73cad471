extends SceneTree
# Opens an export's main scene, saves a picture of it and quits.

var frames = 0


func _init():
	get_root().transparent_bg = true
	change_scene("res://main.tscn")


func _idle(_delta):
	frames += 1
	if frames < 5:
		return
	var picture = get_root().get_texture().get_data()
	picture.flip_y()
	picture.save_png("res://../godot.png")
	quit()
