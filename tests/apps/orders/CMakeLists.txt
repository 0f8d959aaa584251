add_library(scene_orders INTERFACE)
drawmeter_expose(scene_orders INTERFACE)
