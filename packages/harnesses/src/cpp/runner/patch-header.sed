# Lets the loop over a State ask the runner for its iterations, a slice at a time. Only what happens when it has run
# out of them changes, so the loop itself is compiled as before. Without the runner, the library has its way.
#
# The compiler is told that asking touches no memory, or it would keep less in registers than it does for the library's own
# loop. An argument that it can't see through keeps it from asking only once.
1i\
#pragma GCC system_header\
extern "C" __attribute__((weak, visibility("default"), const, nothrow)) long long perfbot_grant(long);\
extern "C" __attribute__((weak, visibility("default"))) bool perfbot_keep_running(long long);\
#line 1
s/cached_(st->\([a-z_()]*\) ? 0 : st->max_iterations)/cached_(perfbot_grant || st->\1 ? 0 : st->max_iterations)/
s/^ *parent_->FinishKeepRunning();/if (perfbot_grant) { long fresh; __asm__ __volatile__("" : "=r"(fresh)); if ((const_cast<StateIterator*>(this)->cached_ = perfbot_grant(fresh))) return true; } &/
/State::KeepRunningInternal/,/^}/s/^ *if (!started_) {/if (perfbot_keep_running) return perfbot_keep_running(n); &/
