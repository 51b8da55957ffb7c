#include "common/report/table.h"
#include "zonereplay/view/reports.h"

static void print_spells(const late_frames *late, const results *run)
{
    table grid = {.layout = "rlrl"};
    table_titles(&grid, "Frames|level|worst|main cause");
    for (size_t i = 0; i < late->spells.count; i++) {
        const late_spell *spell = &late->spells.items[i];
        const bool names_fill = spell->cause == STALL_STORAGE && *spell->largest_fill.text != '\0';
        if (spell->first == spell->last) {
            table_cell(&grid, "%s", format_count(spell->first).text);
        } else {
            table_cell(&grid, "%s-%s", format_count(spell->first).text,
                       format_count(spell->last).text);
        }
        table_cell(&grid, "%s", spell->worst.level);
        table_cell(&grid, "%s", format_stall(&spell->worst.stall).text);
        table_cell(&grid, "%s%s%s", report_frame_cause(&spell->worst).text,
                   names_fill ? "; largest object " : "",
                   names_fill ? spell->largest_fill.text : "");
    }
    table_print(&grid, stdout, "");
    if (late->spell_count > late->spells.count) {
        printf("These are the %zu worst of %s spells; --top N lists more.\n", late->spells.count,
               format_count(late->spell_count).text);
    }
    if (!run->run.has_accesses) {
        puts("The trace has no access counts: the slow-tier cost is unknown, and left out.");
    }
    putchar('\n');
}

void late_frames_print(const late_frames *late, const results *run)
{
    report_heading(stdout, run);
    printf("\n%s\n%s\n%s", report_verdict(run).text, report_coverage(run).text,
           report_late_frames(run).text);
    const char *joint = "; main causes:";
    for (size_t cause = 0; cause < STALL_CAUSES; cause++) {
        if (late->frames_by_cause[cause] > 0) {
            printf("%s %s in %s", joint, report_part_label(run, (stall_cause)cause),
                   format_count(late->frames_by_cause[cause]).text);
            joint = ",";
        }
    }
    puts(".\n");
    if (late->spells.count > 0) {
        print_spells(late, run);
    }
    report_assumptions(stdout, run);
}

json_t *late_frames_json(const late_frames *late, const results *run)
{
    json_t *list = json_array();
    for (size_t i = 0; i < late->spells.count; i++) {
        const late_spell *spell = &late->spells.items[i];
        json_t *entry = json_object();
        json_put(entry, "first_frame", json_count(spell->first));
        json_put(entry, "last_frame", json_count(spell->last));
        json_put(entry, "cause", json_text(stall_cause_text(spell->cause)));
        json_put(entry, "largest_object", json_text(spell->largest_fill.text));
        json_put(entry, "worst", report_frame_json(run, &spell->worst));
        json_array_append_new(list, entry);
    }
    json_t *document = report_json(run);
    json_put(document, "late_spell_count", json_count(late->spell_count));
    json_put(document, "late_spells", list);
    return document;
}
