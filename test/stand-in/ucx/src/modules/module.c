/* Every module. MODULE is its file's stem, and CHILDREN the list of the modules that it loads in turn. */
#include <stddef.h>
#include <ucs/stand_in.h>

#define QUOTE(word) #word
#define NAME_OF(word) QUOTE(word)
#define JOIN(start, end) start##end
#define INIT_OF(word) JOIN(word, _init)

#ifdef CALLS
/* Makes the module need the library that defines it. */
void CALLS(void);
__attribute__((used)) static void (*const dependency)(void) = CALLS;
#endif

#if defined(IS_MLX5) || (defined(IS_IB) && MINOR_VERSION < 18)
#define HOLDS_MLX5
#endif

#if (defined(HOLDS_MLX5) || defined(IS_RDMACM)) && defined(HAVE_MLX5_DV)
void mlx5dv_init_obj(void);
__attribute__((used)) static void (*const mlx5)(void) = mlx5dv_init_obj;
#endif

#if defined(IS_IB) && defined(HAVE_TL_RC)
int uct_rc_verbs_tl;
#endif
#if defined(IS_IB) && defined(HAVE_TL_UD)
int uct_ud_verbs_tl;
#endif
#if defined(HOLDS_MLX5) && defined(HAVE_TL_DC)
int uct_dc_mlx5_tl;
#endif

__attribute__((constructor)) void INIT_OF(MODULE)(void)
{
    ucs_announce(NAME_OF(MODULE));
#ifdef CHILDREN
    ucs_load_modules(NAME_OF(MODULE), CHILDREN);
#endif
}
