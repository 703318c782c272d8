use crate::check::prelude::*;
use crate::compat::TargetGpu;
use crate::machine::Gpu;

pub(super) const RULE: Rule = Rule {
    id: id::DISPLAY_GPU,
    class: Class::Hardware,
    title: "A small GPU is taken to drive only the screen",
    explanation: "A card of up to 4 GiB beside one with twice its memory, or of up to 8 GiB beside one \
        with five times, is left out of the plan and of the other findings. Programs still see it: \
        torch may warn about it, and one that uses every GPU can fail on it. Hide it with \
        CUDA_VISIBLE_DEVICES. This is a warning where the small card is CUDA's device 0, which \
        programs use by default. To plan for it too, name every card with `--gpu`.",
    sources: &["https://docs.nvidia.com/cuda/cuda-c-programming-guide/#env-vars"],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let (machine, matrix) = (context.machine, context.matrix);
    let small = machine.screen_gpus();
    small.first()?;
    let name = |gpu: &&Gpu| {
        TargetGpu::of(gpu, matrix).map_or("a small card".to_owned(), |gpu| gpu.to_string())
    };
    let summary = format!(
        "envcheck takes {} to be only for the screen, and leaves it out.",
        list(small.iter().map(name), "and")
    );
    let finding = if small.iter().any(|gpu| gpu.cuda_index == Some(0)) {
        RULE.warning(summary)
            .with_evidence("It is CUDA's device 0, which programs use by default.")
    } else {
        RULE.info(summary)
    };
    let variables = machine.variables_that_hide_screen_gpus().into_iter();
    let set = |step: Step, (name, value)| step.with_env(name, value);
    let hiding = variables.fold(Step::new::<&str>([]), set);
    Some(finding.with_reinstall_helps(false).with_commands(
        "Hide it from programs. To compute on it too, name every card with `--gpu`.",
        [hiding],
    ))
}
