//! Makes numbered inputs from every source that a problem has.
//!
//! The sources are its generator and its shape, each group's narrower shape, the worst forms of its
//! graphs, whatever makes its declared cases, and its testlib validator if it has no shape. An input
//! depends only on the seed, its number and its scale.

use super::StressError;
use crate::language::{Builder, Program};
use crate::model::{GeneratorCall, InputSource, Problem};
use crate::prepare::{Chooser, Style, run_generator};
use crate::runner::{Batch, Screen, ScreenRequest, tool};
use crate::shape::Shape;

/// The scale at which the sizes in a generated input reach their bounds. The smallest scale is 0.
pub const MAX_SCALE: u8 = 100;
/// Where there are further sources, they make one input in this many.
const FURTHER_SOURCES_SHARE: u64 = 4;

enum Source<'a> {
    Shape(Shape),
    Chooser(Chooser<'a>),
    Generator { call: &'a GeneratorCall, program: Program<'a>, screen: Option<Box<Screen<'a>>> },
}

pub struct InputSources<'a> {
    /// The problem's own generator and shape come first.
    all: Vec<Source<'a>>,
    main_count: usize,
    /// The shape that a generator's input must fit.
    shape: Option<&'a Shape>,
}

/// Which input is wanted.
#[derive(Clone, Copy)]
pub struct InputId {
    pub number: u64,
    /// Its size, from 0 to [`MAX_SCALE`]. A generator program takes no notice of it.
    pub scale: u8,
}

impl InputId {
    /// Chooses the scale of an input. Scales grow over the first hundred inputs. After that most are
    /// small, because small inputs are quick and find most bugs, and one in twelve is the largest.
    pub fn numbered(number: u64) -> Self {
        let max = number.saturating_add(12).min(MAX_SCALE.into());
        if number % 12 == 11 {
            return Self { number, scale: max as u8 };
        }
        // Steps of the golden ratio spread evenly over any run of numbers. The mean of such a fraction
        // and its square favours small scales.
        let per_mille = number.wrapping_mul(618) % 1000;
        Self { number, scale: (max * (per_mille + per_mille * per_mille / 1000) / 2000) as u8 }
    }
}

impl<'a> InputSources<'a> {
    /// A chooser repeats words of the inputs that it learns from. So with `avoids_hidden`, it learns only
    /// from the samples.
    pub fn build(
        builder: &'a Builder,
        problem: &'a Problem,
        avoids_hidden: bool,
    ) -> Result<Self, StressError> {
        let authoring = &problem.authoring;
        let mut calls =
            Vec::from_iter(authoring.generator.iter().chain(&authoring.further_generators));
        let mut shapes = Vec::from_iter(authoring.shape.clone());
        let main_calls = calls.len();
        let main_shapes = shapes.len();

        let mut further_shapes = Vec::from_iter(authoring.group_shapes.values().cloned());
        further_shapes.extend(authoring.shape.iter().flat_map(Shape::worst_forms));
        for declaration in authoring.declarations.iter().filter(|it| it.index_in_table == 0) {
            match &declaration.source {
                InputSource::Program(call) if calls.contains(&call) => {}
                InputSource::Program(call) => calls.push(call),
                InputSource::Shape { shape, .. } => further_shapes.push(shape.clone()),
            }
        }
        for shape in further_shapes {
            if !shapes.contains(&shape) {
                shapes.push(shape);
            }
        }

        let mut generators = Vec::new();
        for call in calls {
            let program = builder.build_tool(&call.generator, "generator")?;
            let screen = Screen::new(builder, &program, tool::LIMITS, call.args.clone());
            generators.push(Source::Generator { call, program, screen: screen.map(Box::new) });
        }
        let declared_generators = generators.split_off(main_calls);
        let further_shapes = shapes.split_off(main_shapes);
        let mut all = generators;
        all.extend(shapes.into_iter().map(Source::Shape));
        if let Some(mut chooser) = Chooser::build(builder, authoring)? {
            for case in problem.spec.input_cases().filter(|case| case.sample || !avoids_hidden) {
                chooser.learn_from(&case.input);
            }
            all.push(Source::Chooser(chooser));
        }
        let main_count = all.len();
        all.extend(declared_generators);
        all.extend(further_shapes.into_iter().map(Source::Shape));
        if all.is_empty() {
            return Err(StressError::UnusableValidator(problem.info.path.display().to_string()));
        }
        Ok(Self { all, main_count, shape: authoring.shape.as_ref() })
    }

    /// Whether an input may cost a run of a program.
    pub fn has_generator(&self) -> bool {
        self.all.iter().any(|source| !matches!(source, Source::Shape(_)))
    }

    pub fn has_chooser(&self) -> bool {
        self.all.iter().any(|source| matches!(source, Source::Chooser(_)))
    }

    pub fn has_screen(&self) -> bool {
        self.all.iter().any(|source| matches!(source, Source::Generator { screen: Some(_), .. }))
    }

    pub fn make(&self, search_seed: u64, id: InputId) -> Result<Vec<u8>, StressError> {
        let (index, seed) = self.source_and_seed(search_seed, id.number);
        match &self.all[index] {
            Source::Shape(shape) => {
                shape.generate_varied(seed, id.scale).map_err(StressError::InvalidInput)
            }
            Source::Chooser(chooser) => choose(chooser, seed, id.scale),
            Source::Generator { call, program, .. } => self.fitting(
                run_generator(program, call, generator_seed(seed)).map_err(StressError::Tool)?,
            ),
        }
    }

    /// Lazily makes several inputs, with a screen for each generator that has one.
    pub fn make_all(
        &self,
        search_seed: u64,
        ids: &[InputId],
    ) -> impl Iterator<Item = Result<Vec<u8>, StressError>> {
        let choices =
            Vec::from_iter(ids.iter().map(|id| self.source_and_seed(search_seed, id.number)));
        let mut batches = Vec::new();
        for (index, source) in self.all.iter().enumerate() {
            let own = choices.iter().filter(|(chosen, _)| *chosen == index);
            let requests = own
                .map(|&(_, seed)| ScreenRequest { input: b"", seed: Some(generator_seed(seed)) });
            let screen = if let Source::Generator { screen, .. } = source {
                screen.as_deref()
            } else {
                None
            };
            batches.push(Batch::new(screen, requests.collect()));
        }
        let mut taken_counts = vec![0; batches.len()];
        ids.iter().zip(choices).map(move |(&id, (index, _))| {
            let screened = batches[index].take_output(taken_counts[index]);
            taken_counts[index] += 1;
            match screened {
                Some(input) => self.fitting(input),
                None => self.make(search_seed, id),
            }
        })
    }

    /// Returns the index of the source that makes an input, and the seed that it gets.
    fn source_and_seed(&self, search_seed: u64, number: u64) -> (usize, u64) {
        let hash = blake3::hash(&[search_seed.to_le_bytes(), number.to_le_bytes()].concat());
        let (words, _) = hash.as_bytes().as_chunks();
        let [seed, share, choice] = [words[0], words[1], words[2]].map(u64::from_be_bytes);
        let further_count = self.all.len() - self.main_count;
        let is_further =
            self.main_count == 0 || (further_count > 0 && share % FURTHER_SOURCES_SHARE == 0);
        let (first, count) =
            if is_further { (self.main_count, further_count) } else { (0, self.main_count) };
        (first + (choice % count as u64) as usize, seed)
    }

    fn fitting(&self, input: Vec<u8>) -> Result<Vec<u8>, StressError> {
        match self.shape.map(|shape| shape.validate(&input)) {
            Some(Err(error)) => Err(StressError::InvalidInput(format!(
                "the generator's input does not fit the shape at {error}"
            ))),
            _ => Ok(input),
        }
    }
}

fn choose(chooser: &Chooser, seed: u64, scale: u8) -> Result<Vec<u8>, StressError> {
    let chosen = if scale == MAX_SCALE {
        chooser.choose(Style::LARGE[seed as usize % Style::LARGE.len()], seed, i64::MAX)?
    } else {
        // The sizes double with every eleven steps of the scale, from 1 to about 500.
        chooser.choose(Style::Varied, seed, (f64::from(scale) / 11.0).exp2().ceil() as i64)?
    };
    let nothing =
        || StressError::InvalidInput("none that the validator accepts was found".to_owned());
    Ok(chosen.ok_or_else(nothing)?.input)
}

/// A generator gets 31 bits of a seed, which an `int` can hold in any language.
fn generator_seed(seed: u64) -> u64 {
    seed >> 33
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_start_small_stay_mostly_so_and_reach_the_bounds() {
        let scale_of = |number| InputId::numbered(number).scale;
        assert!((0..8).all(|number| scale_of(number) < 20));
        assert!((0..100).any(|number| scale_of(number) == MAX_SCALE));
        assert!((100..1100).filter(|&number| scale_of(number) < 50).count() > 500);
    }
}
