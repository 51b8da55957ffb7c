zonekit_host_program(zonereplay
  SOURCES advice.c columns.c command_line.c compare.c culprits.c deadlines.c explain.c
          explanation_json.c explanation_text.c fit.c fit_search.c limits.c main.c postmortem.c
          replay.c request.c sweep.c sweep_plan.c tune.c
  LINK zonekit_tune zonekit_view zonekit_sim zonekit_hints)
install(TARGETS zonereplay)
