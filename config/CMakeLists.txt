drawmeter_room(drawmeter_config
  option_table.cpp
  options.cpp
  text.cpp)
