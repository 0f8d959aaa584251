drawmeter_module(drawmeter_rows
  hitch_filter.cpp row_builder.cpp row_merger.cpp sample_history.cpp sampling.cpp stamp_placer.cpp)
target_link_libraries(drawmeter_rows PUBLIC drawmeter_record)
