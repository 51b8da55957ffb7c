#include "zonereplay/view/gnuplot.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/support/lines.h"
#include "common/support/memory.h"
#include "common/support/paths.h"
#include "common/support/process.h"
#include "common/support/text.h"
#include "common/support/units.h"

static const struct {
    const char *font;
    uint32_t rgb;
    double em; /* pixels; more for bold, which is wider */
} styles[] = {
    [TEXT_TITLE] = {" Bold,17", RGB_INK, 25.5},   [TEXT_HEADING] = {" Bold,12", RGB_INK, 18},
    [TEXT_PLAIN] = {",12", RGB_INK, 16},          [TEXT_NOTE] = {",12", RGB_MUTED, 16},
    [TEXT_ALARM] = {" Bold,12", RGB_FAILURE, 18},
};

bool picture_format_of(const char *path, picture_format *format, failure *why)
{
    *format = path_has_extension(path, ".svg") ? PICTURE_SVG : PICTURE_PNG;
    return *format == PICTURE_SVG || path_has_extension(path, ".png") ||
           fail(why, "%s: the name of a picture must end in .png or .svg", path);
}

/* gnuplot ignores write errors, so all that it reads and writes stays in memory. */
static FILE *memory_file(failure *why)
{
    const int descriptor = memfd_create("gnuplot", MFD_CLOEXEC);
    if (descriptor < 0) {
        fail(why, "cannot make a buffer for gnuplot: %s", strerror(errno));
        return NULL;
    }
    return must_have(fdopen(descriptor, "w+"));
}

void gnuplot_command(const gnuplot *plot, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(plot->script, format, arguments);
    va_end(arguments);
    fputc('\n', plot->script);
}

bool gnuplot_begin(gnuplot *plot, picture_format format, int height, failure *why)
{
    *plot = (gnuplot){memory_file(why), format, height};
    if (!plot->script) {
        return false;
    }
    /* The svg terminal takes a font size for pixels, and pngcairo for points. */
    gnuplot_command(
        plot,
        "set encoding utf8\n"
        "set terminal %s size %d,%d noenhanced font 'sans-serif,11' background 'white'\n"
        "set border 15 front linecolor rgb 0x%06x\n"
        "set tics out nomirror scale 0.5 textcolor rgb 0x%06x\n"
        "set style fill solid noborder\n"
        "unset key\n"
        "set multiplot",
        format == PICTURE_SVG ? "svg dynamic fontscale 1.33" : "pngcairo", PICTURE_WIDTH, height,
        RGB_RULE, RGB_MUTED);
    return true;
}

static bool add_complaint(FILE *log, failure *why)
{
    char line[256];
    char last[sizeof line] = "";
    fseek(log, 0, SEEK_SET);
    while (fgets(line, sizeof line, log)) {
        if (*trim(line)) {
            snprintf(last, sizeof last, "%s", trim(line));
        }
    }
    return *last && fail(why, "%s: %s", why->text, last);
}

static bool run_script(FILE *script, FILE *picture, FILE *log, failure *why)
{
    if (fseek(script, 0, SEEK_SET) != 0 || ferror(script)) {
        return fail(why, "cannot write gnuplot's script: %s", strerror(errno));
    }
    const process_redirect redirects[] = {{fileno(script), STDIN_FILENO},
                                          {fileno(picture), STDOUT_FILENO},
                                          {fileno(log), STDERR_FILENO}};
    const process_options options = {
        .argv = (const char *const[]){"gnuplot", "--default-settings", NULL},
        .redirects = redirects,
        .redirect_count = COUNT_OF(redirects)};
    process child;
    if (!process_start(&child, &options, why)) {
        return fail_within(why, "pictures need gnuplot (Debian's package gnuplot-nox)");
    }
    return process_wait(&child, NULL, why) || add_complaint(log, why);
}

static bool copy_picture(FILE *picture, FILE *target, failure *why)
{
    char buffer[BUFSIZ];
    size_t total = 0;
    fseek(picture, 0, SEEK_SET);
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, picture)) > 0; total += size) {
        fwrite(buffer, 1, size, target);
    }
    return total > 0 || fail(why, "gnuplot drew nothing");
}

bool gnuplot_finish(gnuplot *plot, FILE *target, failure *why)
{
    gnuplot_command(plot, "unset multiplot");
    g_autoptr(FILE) script = plot->script;
    g_autoptr(FILE) picture = memory_file(why);
    g_autoptr(FILE) log = memory_file(why);
    return picture && log && run_script(script, picture, log, why) &&
           copy_picture(picture, target, why);
}

static double screen_x(int x)
{
    return (double)x / PICTURE_WIDTH;
}

static double screen_y(const gnuplot *plot, int y)
{
    return 1 - (double)y / plot->height;
}

void gnuplot_panel(const gnuplot *plot, box area)
{
    gnuplot_command(plot, "set margins at screen %f, at screen %f, at screen %f, at screen %f",
                    screen_x(area.left), screen_x(area.right), screen_y(plot, area.bottom),
                    screen_y(plot, area.top));
}

void gnuplot_end_panel(const gnuplot *plot)
{
    gnuplot_command(plot, "unset label; unset arrow; unset object");
}

/* Octal escapes are decoded after gnuplot has looked for quotes, backticks and macros. */
static void write_escaped(const gnuplot *plot, const char *bytes)
{
    for (; *bytes; bytes++) {
        fprintf(plot->script, "\\%03o", (unsigned char)*bytes);
    }
}

/* Roughly as in DejaVu Sans. The later bytes of a UTF-8 letter add nothing. */
static double letter_width(text_style style, char byte)
{
    if (((unsigned char)byte & 0xc0) == 0x80) {
        return 0;
    }
    const double ems = strchr("ijlI.,:;' ", byte)   ? 0.3
                       : strchr("frt()-", byte)     ? 0.38
                       : strchr("mwMW@%", byte)     ? 0.9
                       : byte >= 'a' && byte <= 'z' ? 0.6
                                                    : 0.66;
    return ems * styles[style].em;
}

static void write_string(const gnuplot *plot, text_style style, const char *text, double room)
{
    fputc('"', plot->script);
    for (; *text; text++) {
        room -= letter_width(style, *text);
        if (room < 0) {
            write_escaped(plot, "\u2026");
            break;
        }
        /* The svg terminal passes '>' and hexadecimal character references through. */
        char letter[8] = {*text};
        if (plot->format == PICTURE_SVG && strchr("&>\\", *text)) {
            snprintf(letter, sizeof letter, "&#x%02x;", (unsigned char)*text);
        }
        write_escaped(plot, letter);
    }
    fputc('"', plot->script);
}

int text_width(text_style style, const char *text)
{
    const printable_text shown = printable(text);
    double width = 0;
    for (const char *byte = shown.text; *byte; byte++) {
        width += letter_width(style, *byte);
    }
    return (int)ceil(width);
}

void gnuplot_text(const gnuplot *plot, int left, int right, int y, text_style style,
                  const char *text)
{
    fputs("set label ", plot->script);
    write_string(plot, style, printable(text).text, right - left);
    gnuplot_command(plot, " at screen %f,%f left front font 'sans-serif%s' textcolor rgb 0x%06x",
                    screen_x(left), screen_y(plot, y), styles[style].font, styles[style].rgb);
}

void gnuplot_titles(const gnuplot *plot, const char *title, const char *subtitle, bool alarm)
{
    gnuplot_text(plot, PICTURE_LEFT, PICTURE_RIGHT, TITLE_Y, TEXT_TITLE, title);
    gnuplot_text(plot, PICTURE_LEFT, PICTURE_RIGHT, SUBTITLE_Y, alarm ? TEXT_ALARM : TEXT_NOTE,
                 subtitle);
}

void gnuplot_upright(const gnuplot *plot, int x, int top, int bottom, uint32_t rgb, double width)
{
    gnuplot_command(plot,
                    "set arrow from screen %f,%f to screen %f,%f nohead front linewidth %g "
                    "linecolor rgb '#%08x'",
                    screen_x(x), screen_y(plot, top), screen_x(x), screen_y(plot, bottom), width,
                    rgb);
}

void gnuplot_box(const gnuplot *plot, box area, uint32_t rgb, uint32_t edge_rgb)
{
    gnuplot_command(plot,
                    "set object rectangle from screen %f,%f to screen %f,%f noclip "
                    "fillcolor rgb 0x%06x fillstyle solid border linecolor rgb 0x%06x",
                    screen_x(area.left), screen_y(plot, area.top), screen_x(area.right),
                    screen_y(plot, area.bottom), rgb, edge_rgb);
}

int gnuplot_legend(const gnuplot *plot, int right, int y, palette colours, bool lines)
{
    enum { SIDE = 14, GAP = 6, SPACING = 20 };
    const int reach = lines ? 1 : SIDE / 2;
    for (size_t i = colours.count; i-- > 0; right -= SPACING) {
        const swatch *entry = &colours.swatches[i];
        right -= text_width(TEXT_PLAIN, entry->label);
        gnuplot_text(plot, right, PICTURE_WIDTH, y, TEXT_PLAIN, entry->label);
        right -= GAP + SIDE;
        gnuplot_box(plot, (box){right, y - reach, right + SIDE, y + reach}, entry->rgb,
                    lines ? entry->rgb : RGB_RULE);
    }
    return right;
}

void gnuplot_byte_tics(const gnuplot *plot, const char *axis, double low, double high, int most)
{
    const double rough = (high - low) / most;
    const double unit = rough > 512 * 1024 ? 1024 * 1024 : rough > 512 ? 1024 : 1;
    const uint64_t step = (uint64_t)(unit * fmax(1, round_up_nicely(rough / unit)));
    gnuplot_command(plot, "set %stics ('0' 0)", axis);
    for (uint64_t at = ((uint64_t)low / step + 1) * step; (double)at <= high; at += step) {
        gnuplot_command(plot, "set %stics add ('%s' %.1f)", axis, format_size(at).text, (double)at);
    }
}

double round_up_nicely(double value)
{
    if (value <= 0) {
        return 1;
    }
    const double decade = pow(10, floor(log10(value)));
    const double leading = value / decade;
    return decade * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}
