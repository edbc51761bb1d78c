const char *ucp_get_version_string(void);

/* Loads the modules, each of which prints its name. */
void ucp_global_init(void);
