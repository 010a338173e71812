install(TARGETS mapc)
