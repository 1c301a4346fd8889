// libcu++ has been included, so a source that names cuda::std or the atomics gets them.
#define __KJIT_LIBCUDACXX
