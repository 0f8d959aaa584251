drawmeter_module(drawmeter_format
  csv.cpp run_list.cpp)
target_link_libraries(drawmeter_format PUBLIC drawmeter_base)
