import type { Project } from "../work/project";

/** A replacement in a file, or in the flags if no file is named. */
export interface Edit {
  file?: string;
  old: string;
  new: string;
}

/** What a solved exercise must show. */
export interface Goal {
  /** It draws the same picture, and leaves the same values in its buffers, as the solution. */
  isRun?: boolean;
  /** Its assembly matches each regular expression. The sentence says what is missing if it does not. */
  assembly?: [pattern: string, complaint: string][];
  /** Its source, without comments, matches each. */
  source?: [pattern: string, complaint: string][];
  /** Its Gen code costs at most a tenth more than the solution's. */
  isAsCheap?: boolean;
}

/** What `tools/lessons.ts` makes of a tutorial and its exercise. */
export interface Lesson {
  /** The tutorial's, such as `01_first_shader`. */
  name: string;
  title: string;
  summary: string;
  explanation: string[];
  project: Project;
  task: string;
  solution: Edit[];
  goal: Goal;
}

/** The lesson's project with its exercise solved. */
export function solved({ name, project, solution }: Lesson): Project {
  const edited = (text: string, file?: string) => {
    const apply = (text: string, edit: Edit) => {
      if (!text.includes(edit.old)) throw new Error(`${name} no longer has \`${edit.old}\``);
      return text.replace(edit.old, () => edit.new);
    };
    return solution.filter((edit) => edit.file === file).reduce(apply, text);
  };
  const files = project.files.map(({ name, text }) => ({ name, text: edited(text, name) }));
  return { ...project, files, flags: edited(project.flags) };
}
