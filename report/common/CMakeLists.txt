drawmeter_module(drawmeter_report_common
  text.cpp)
target_link_libraries(drawmeter_report_common PUBLIC drawmeter_format PRIVATE fmt::fmt-header-only)
