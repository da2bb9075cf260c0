# Makes room for the methods of criterion.rs and criterion_async.rs. Where a pattern finds nothing, those don't compile.
s/^    pub fn (iter|iter_custom|iter_batched|iter_batched_ref)</    pub fn stock_\1</
s/^    (pub\(crate\) )?fn (filter_matches|assert_iterated)\(/    pub(crate) fn stock_\2(/
s/^    (b: &'b mut Bencher|runner: A,)/    pub(crate) \1/
/^pub\(crate\) fn common</,/^\) \{/s/^\) \{/) { crate::perfbot::run(|time| routine.warm_up(\&criterion.measurement, time, parameter));/
