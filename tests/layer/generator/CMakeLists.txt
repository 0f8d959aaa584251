set(generate "${PROJECT_SOURCE_DIR}/layer/vulkan/generator/generate.py")
add_test(NAME Generator.EveryActionCommandIsClassified
         COMMAND Python3::Interpreter -B "${generate}" "${VULKAN_REGISTRY}" --check)
add_test(NAME Generator.AnUnclassifiedCommandIsNamed
         COMMAND Python3::Interpreter -B "${generate}" "${CMAKE_CURRENT_SOURCE_DIR}/future.xml" --check)
set_tests_properties(Generator.AnUnclassifiedCommandIsNamed PROPERTIES
  PASS_REGULAR_EXPRESSION "not classified.*: vkCmdDrawFromTheFuture\n")
set_tests_properties(Generator.EveryActionCommandIsClassified
  Generator.AnUnclassifiedCommandIsNamed PROPERTIES LABELS vulkan)
