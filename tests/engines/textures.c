/* Each texture is built from two lumps. */
#include "engine.h"

enum { COPIED_BYTES = 100 };

typedef struct texture {
    char name[8];
} texture;

texture **textures;

void R_InitTextures(void)
{
    static texture named[TEXTURES];
    static texture *table[TEXTURES];
    for (int number = 0; number < TEXTURES; number++) {
        snprintf(named[number].name, sizeof named[number].name, "WALL%d", number);
        table[number] = &named[number];
    }
    textures = table;
}

#ifndef GBADOOM /* which builds nothing */
static void *composites[TEXTURES];

static int patch_of(int number, int patch)
{
    return (number * 7 + patch * 13) % LUMPS;
}

static unsigned size_of(int number)
{
    return 2048U + 512U * (unsigned)(number % 9);
}

static void copy_patches(int number, uint8_t *pixels)
{
    for (int patch = 0; patch < PATCHES_PER_TEXTURE; patch++) {
        const uint8_t *const source = W_CacheLumpNum(patch_of(number, patch), PU_CACHE);
        for (int i = 0; i < COPIED_BYTES; i++) {
            ((volatile uint8_t *)pixels)[i] = source[i];
        }
        W_UnlockLumpNum(patch_of(number, patch));
    }
}

#ifdef PRBOOM
/* It measures its patches into a temporary block before it knows its own size. */
const uint8_t *R_CacheTextureCompositePatchNum(int number)
{
    if (composites[number] == NULL) {
        uint8_t *const counts = malloc(size_of(number) / 2);
        copy_patches(number, counts);
        copy_patches(number, Z_Malloc(size_of(number), PU_STATIC, &composites[number]));
        free(counts);
        rebuilds++;
    }
    Z_ChangeTag(composites[number], PU_STATIC);
    return composites[number];
}

void R_UnlockTextureCompositePatchNum(int number)
{
    Z_ChangeTag(composites[number], PU_CACHE);
}

void R_PrecacheTexture(int number)
{
    R_CacheTextureCompositePatchNum(number);
    R_UnlockTextureCompositePatchNum(number);
}

static void *patches[LUMPS];

const uint8_t *R_CachePatchNum(int lump)
{
    if (patches[lump] == NULL) {
        const uint8_t *const source = W_CacheLumpNum(lump, PU_CACHE);
        *(volatile uint8_t *)Z_Malloc(size_of(lump), PU_CACHE, &patches[lump]) = *source;
        W_UnlockLumpNum(lump);
        rebuilds++;
    }
    Z_ChangeTag(patches[lump], PU_STATIC);
    return patches[lump];
}

void R_UnlockPatchNum(int lump)
{
    Z_ChangeTag(patches[lump], PU_CACHE);
}

int R_NumPatchWidth(int lump)
{
    const int width = *R_CachePatchNum(lump);
    R_UnlockPatchNum(lump);
    return width;
}
#else
/* The first column of each texture comes straight from a patch. */
static const short column_lumps[TEXTURE_WIDTH] = {1, -1, -1, -1};
static const short *lumps_by_texture[TEXTURES];
static int masks[TEXTURES];
const short **texturecolumnlump = lumps_by_texture;
int *texturewidthmask = masks;
void **texturecomposite = composites;

static __attribute__((constructor)) void describe_columns(void)
{
    for (int number = 0; number < TEXTURES; number++) {
        lumps_by_texture[number] = column_lumps;
        masks[number] = TEXTURE_WIDTH - 1;
    }
}

/* It finds a composite through its owner, without a call. */
const uint8_t *R_GetColumn(int number, int column)
{
    if (column_lumps[column] > 0) {
        return W_CacheLumpNum(patch_of(number, 0), PU_CACHE);
    }
    if (composites[number] == NULL) {
        uint8_t *const pixels = Z_Malloc((int)size_of(number), PU_STATIC, &composites[number]);
        copy_patches(number, pixels);
        Z_ChangeTag(pixels, PU_CACHE);
        rebuilds++;
    }
    return composites[number];
}
#endif
#endif
