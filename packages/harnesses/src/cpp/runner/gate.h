// Where the threads of a benchmark meet. The first leads, and the others wait for what it decides.
#pragma once

#include <pthread.h>

#include "channel.h"

namespace perfbot {

class Gate {
 public:
  Count Follow() {
    pthread_mutex_lock(&mutex_);
    const Count round = round_;
    Arrive();
    while (round == round_) pthread_cond_wait(&opened_, &mutex_);
    const Count decision = decision_;
    pthread_mutex_unlock(&mutex_);
    return decision;
  }

  /// For a follower that needs no decision. No other thread is at the gate during `last_words`.
  template <class Work>
  void Leave(Work last_words) {
    pthread_mutex_lock(&mutex_);
    last_words();
    Arrive();
    pthread_mutex_unlock(&mutex_);
  }

  void AwaitFollowers(int followers) {
    pthread_mutex_lock(&mutex_);
    awaited_ = followers;
    while (arrived_ < followers) pthread_cond_wait(&full_, &mutex_);
    arrived_ = 0;
    pthread_mutex_unlock(&mutex_);
  }

  void Open(Count decision) {
    pthread_mutex_lock(&mutex_);
    decision_ = decision;
    round_++;
    pthread_mutex_unlock(&mutex_);
    pthread_cond_broadcast(&opened_);
  }

 private:
  void Arrive() {
    if (++arrived_ == awaited_) pthread_cond_signal(&full_);
  }

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t full_ = PTHREAD_COND_INITIALIZER, opened_ = PTHREAD_COND_INITIALIZER;
  int arrived_ = 0, awaited_ = 0;
  Count round_ = 0, decision_ = 0;
};

}  // namespace perfbot
