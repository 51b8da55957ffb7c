/* Percentiles of any number of durations, in constant memory. */
#ifndef ZONEKIT_RESULTS_HISTOGRAM_H
#define ZONEKIT_RESULTS_HISTOGRAM_H

typedef struct histogram histogram;

/* Release it with free(). */
histogram *histogram_create(void);
void histogram_add(histogram *durations, double seconds);

/* A duration that was added, at most 0.8% above the one with nearest rank `fraction`. 0 if none. */
double histogram_percentile(const histogram *durations, double fraction);

#endif
