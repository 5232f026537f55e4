/* The callouts that translate.c puts in a pattern. */
#include "stdlib/re/callout.h"

#include "base/utf8.h"

enum { GO_ON = 0, BACKTRACK = 1 };

/* mpy__charge() would raise through PCRE2's frames. */
static int charge(mpy__re_progress *self, size_t units, int verdict)
{
    self->vm->fuel -= (int64_t)(self->fixed_steps + units / MPY__RE_UNITS_PER_STEP);
    if (MPY__LIKELY(self->vm->fuel >= 0))
        return verdict;
    MPY__STORE(self->vm, self->stop, mpy__try_charge(self->vm, 0));
    return self->stop ? PCRE2_ERROR_CALLOUT : verdict;
}

static bool is_at_word_boundary(const pcre2_callout_block *callout)
{
    const char *subject = (const char *)callout->subject;
    size_t at = callout->current_position;
    bool is_word_after =
        at < callout->subject_length && mpy__re_is_word(mpy__utf8_decode(subject + at));
    if (at == 0)
        return is_word_after;
    while (mpy__utf8_is_continuation(subject[--at]))
        continue;
    return mpy__re_is_word(mpy__utf8_decode(subject + at)) != is_word_after;
}

/* What the group of a reference's callout has matched. It is empty if the group took no part. */
static mpy__text referred_text(const pcre2_callout_block *callout)
{
    size_t group = 0;
    for (size_t i = 1; i < callout->callout_string_length; i++)
        group = group * 10 + (size_t)(callout->callout_string[i] - '0');
    const PCRE2_SIZE *span = callout->offset_vector + 2 * group;
    if (group >= callout->capture_top || span[0] == PCRE2_UNSET)
        return MPY__TEXT("");
    return (mpy__text){ (const char *)callout->subject + span[0], span[1] - span[0] };
}

static bool is_equal_but_for_ascii_case(const char *a, const char *b, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i] && !(mpy__re_is_letter((uint8_t)a[i]) && (a[i] ^ b[i]) == 0x20))
            return false;
    return true;
}

static int before_reference(mpy__re_progress *self, const pcre2_callout_block *callout)
{
    mpy__text group = referred_text(callout);
    const char *here = (const char *)callout->subject + callout->current_position;
    size_t rest = callout->subject_length - callout->current_position;
    bool can_match =
        callout->callout_string[0] != 'a' ||
        (group.size <= rest && is_equal_but_for_ascii_case(group.bytes, here, group.size));
    return charge(self, MPY__MIN(group.size, rest), can_match ? GO_ON : BACKTRACK);
}

int mpy__re_callout(pcre2_callout_block *callout, void *progress)
{
    mpy__re_progress *self = progress;
    size_t position = callout->current_position;
    size_t scanned = position - MPY__MIN(position, self->position);
    unsigned number = callout->callout_number;
    self->position = position;
    if (callout->callout_string)
        return before_reference(self, callout);
    if (MPY__LIKELY(number < MPY__RE_CALLOUT_PREPAY))
        return charge(self, scanned << (number - MPY__RE_CALLOUT_SCANNED), GO_ON);
    if (number < MPY__RE_CALLOUT_BOUNDARY)
        return charge(self, (size_t)1 << (number - MPY__RE_CALLOUT_PREPAY), GO_ON);
    if (number == MPY__RE_CALLOUT_FINISHED) {
        self->last_group = callout->capture_last;
        return GO_ON;
    }
    bool holds = is_at_word_boundary(callout) == (number == MPY__RE_CALLOUT_BOUNDARY);
    return charge(self, 0, holds ? GO_ON : BACKTRACK);
}
