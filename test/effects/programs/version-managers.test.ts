// What conda and the managers of language versions do.
import { expectGroups } from "../../support/effect-groups.ts";

expectGroups({
  reads: [
    "conda env list",
    "conda activate app",
    "conda install -d numpy",
    "conda run -n app pytest",
    "pyenv versions",
    "pyenv install --list",
    "pyenv local",
    "nvm use 20",
    "nvm exec 20 jest",
    "fnm list",
    "volta which node",
    "asdf current",
    "sdk list java",
    "pixi run pytest",
  ],
  writes: ["pyenv local 3.12", "nvm alias default 20", "conda config --add channels conda-forge"],
  deletes: ["conda env remove -n app", "nvm uninstall 18"],
  installs: [
    "conda install -y numpy",
    "micromamba create -n app python",
    "mamba env update -f env.yml",
    "conda run -n app pip install numpy",
    "rbenv install 3.3.0",
    "nvm install --lts",
    "fnm use --install-if-missing 22",
    "volta install node",
    "asdf plugin add nodejs",
    "sdk install java",
    "pixi add numpy",
  ],
});
