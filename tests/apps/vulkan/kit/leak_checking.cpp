// LeakSanitizer can tell a driver's leaks from ours only while the driver is still loaded.
#ifdef __SANITIZE_ADDRESS__
extern "C" [[gnu::visibility("default")]] int dlclose(void*) { return 0; }
#endif
