/* Preloaded, it leaves SDL2_ttf's FreeType unable to read a PNG, as python-for-android builds it.
   SDL2_image has a decoder of its own, there and in Kivy's wheel. */
void *png_create_read_struct(void) { return 0; }
