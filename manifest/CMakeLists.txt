# Older loaders ignore VK_INSTANCE_LAYERS for an implicit layer, and newer ones warn about one name
# in two manifests. So the library has two manifests, with two names.

# The layer passes on what it does not know, so it claims the newest version that it was tested
# with even when built with older headers; a loader warns about a layer older than the program.
set(api_version 1.4.341)

# drawmeter_manifest(NAME KIND SWITCHES)
function(drawmeter_manifest layer_name kind switches)
  set(folder "vulkan/${kind}_layer.d")
  file(RELATIVE_PATH library_path "${DRAWMETER_DATA_DIR}/${folder}"
       "${DRAWMETER_LIB_DIR}/libdrawmeter_vulkan.so")
  set(manifest "${DRAWMETER_DATA_DIR}/${folder}/${layer_name}.json")
  configure_file(layer.json.in "${manifest}" @ONLY)
  install(FILES "${manifest}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${folder}")
endfunction()

drawmeter_manifest(VK_LAYER_DRAWMETER_measure explicit "")
drawmeter_manifest(VK_LAYER_DRAWMETER_implicit implicit [[,
    "enable_environment": {"DRAWMETER_ENABLE": "1"},
    "disable_environment": {"DRAWMETER_DISABLE": "1"}]])
