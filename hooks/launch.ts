import { launch } from '../src/hooks/launch.ts';

launch();
