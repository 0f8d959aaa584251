# The columns alone, for readers of a capture.
add_library(drawmeter_columns INTERFACE)
drawmeter_expose(drawmeter_columns INTERFACE)
