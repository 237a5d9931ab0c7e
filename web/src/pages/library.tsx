// Genomes, uploaded models and presets.
import { remove, type Call } from "../api/client";
import { useList } from "../api/resource";
import type { Genome, Json, Model } from "../api/types";
import { Form, uploadShape } from "../forms/form";
import { clockTime, number } from "../lib/format";
import { href, withQuery, type Query } from "../lib/router";
import { Action, DialogAction, Download, LinkAction } from "../ui/actions";
import { Card, PageHead } from "../ui/card";
import { Table } from "../ui/table";
import { StartAction } from "./create";
import { Presets } from "./presets";

const uploadTo =
  (list: string) =>
  ({ file, name, ...query }: Json): Call => ({
    method: "PUT",
    path: withQuery(`${list}/${encodeURIComponent(name as string)}`, query as Query),
    body: file,
  });

const DeleteAction = ({ list, name }: { list: string; name: string }) => (
  <Action
    label="Delete"
    class="quiet"
    call={remove(`${list}/${name}`)}
    confirm={`${name} goes for good. What was made from it goes on working.`}
  />
);

function Genomes() {
  const list = "/v1/genomes";
  const buttons = ({ name }: Genome) => (
    <>
      <DeleteAction list={list} name={name} />
      <Download label="Export" class="quiet" path={`${list}/${name}`} saveAs={`${name}.json`} />
      <LinkAction
        label="Test"
        class="quiet"
        to={href("/jobs/new", { kind: "stability", genome: name })}
      />
      <StartAction from={{ genome: name }} />
    </>
  );
  const fitness = ({ training }: Genome) =>
    training?.job ? (
      <a href={href(`/jobs/${training.job}`)}>{number(training.fitness)}</a>
    ) : (
      number(training?.fitness)
    );
  return (
    <Card
      title="Genomes"
      tools={
        <DialogAction label="Import a genome">
          <Form
            shape={uploadShape("An exported genome, as JSON.")}
            submit="Import"
            call={uploadTo(list)}
          />
        </DialogAction>
      }
    >
      <Table
        of={useList<Genome>(list)}
        id={({ name }) => name}
        empty="An evolve job leaves its genome here."
        columns={[
          { title: "Name", cell: ({ name }) => <span class="name">{name}</span> },
          { title: "Body", class: "optional", cell: ({ body }) => body },
          { title: "Genes", class: "optional", cell: ({ genes }) => number(genes) },
          { title: "Fitness", cell: fitness },
          { title: "Stored", class: "optional", cell: ({ created }) => clockTime(created) },
          { title: "", cell: buttons },
        ]}
      />
    </Card>
  );
}

const MODEL = uploadShape("An MJCF file, or a zip file with its meshes.", {
  main: { type: "string", description: "The file of a zip to compile, if it has several." },
});

function Models() {
  const list = "/v1/models";
  const buttons = ({ name, body }: Model) => (
    <>
      <DeleteAction list={list} name={name} />
      <LinkAction
        label="Customise"
        class="quiet"
        to={href("/new", { body: JSON.stringify(body, null, 2) })}
      />
      <StartAction from={{ body }} />
    </>
  );
  return (
    <Card
      title="Models"
      tools={
        <DialogAction label="Upload a model">
          <Form shape={MODEL} submit="Upload" call={uploadTo(list)} />
        </DialogAction>
      }
    >
      <Table
        of={useList<Model>(list)}
        id={({ name }) => name}
        empty="Upload a MuJoCo model to give a network a body of your own."
        columns={[
          { title: "Name", cell: ({ name }) => <span class="name">{name}</span> },
          { title: "Joints", class: "optional", cell: ({ joints }) => joints.length },
          { title: "Actuators", cell: ({ actuators }) => actuators.length },
          { title: "Uploaded", class: "optional", cell: ({ created }) => clockTime(created) },
          { title: "", cell: buttons },
        ]}
      />
    </Card>
  );
}

export const LibraryPage = () => (
  <>
    <PageHead title="Library" />
    <Genomes />
    <Models />
    <Presets title="Presets" />
  </>
);
