ping: ../ping.c
	$(CC) $(CFLAGS) $$(pkg-config --cflags ucx) $< -o $@ $(LDFLAGS) $$(pkg-config --libs ucx)
