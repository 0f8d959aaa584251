drawmeter_room(drawmeter_config
  control.cpp
  environment.cpp
  message.cpp
  option_table.cpp
  options.cpp
  text.cpp)
