drawmeter_test(base containers_test.cpp expression_test.cpp file_test.cpp interruption_test.cpp
  json_test.cpp mutex_test.cpp thread_test.cpp)
target_link_libraries(base_test PRIVATE
  drawmeter_base drawmeter_static_guard scene_orders test_support rapidcheck
  nlohmann_json::nlohmann_json)
