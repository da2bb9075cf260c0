# Lets the loop over a State ask the runner for its iterations, a slice at a time. Only what happens when it has run
# out of them changes, so the loop itself is compiled as before. Without the runner, the library has its way.
1i\
#pragma GCC system_header\
extern "C" __attribute__((weak, visibility("default"))) long long perfbot_grant();\
extern "C" __attribute__((weak, visibility("default"))) bool perfbot_keep_running(long long);\
#line 1
s/cached_(st->\([a-z_()]*\) ? 0 : st->max_iterations)/cached_(perfbot_grant || st->\1 ? 0 : st->max_iterations)/
s/^ *parent_->FinishKeepRunning();/if (perfbot_grant \&\& (const_cast<StateIterator*>(this)->cached_ = perfbot_grant())) return true; &/
/State::KeepRunningInternal/,/^}/s/^ *if (!started_) {/if (perfbot_keep_running) return perfbot_keep_running(n); &/
